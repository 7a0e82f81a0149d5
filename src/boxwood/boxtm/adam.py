"""The Adam optimiser (Kingma and Ba, 2015), on any array library."""

from collections.abc import Mapping

from boxwood.boxtm.backend import Array, backend_of


class Adam:
    def __init__(self, rate: float, momentum: float = 0.9, memory: float = 0.999) -> None:
        self.rate, self.momentum, self.memory = rate, momentum, memory
        self._moments: dict[str, tuple[int, Array, Array]] = {}

    def step(self, parameters: Mapping[str, Array], gradients: Mapping[str, Array]) -> None:
        """Move the parameters in place. The gradients are used up as scratch space."""
        for name, gradient in gradients.items():
            xp = backend_of(gradient).xp
            if name not in self._moments:
                self._moments[name] = 0, xp.zeros_like(gradient), xp.zeros_like(gradient)
            steps, mean, square = self._moments[name]
            steps += 1
            self._moments[name] = steps, mean, square
            # The moments are kept as decaying sums, which spares two passes over each array.
            mean *= self.momentum
            mean += gradient
            gradient *= gradient
            square *= self.memory
            square += gradient
            to_mean = (1 - self.momentum) / (1 - self.momentum**steps)
            to_root = ((1 - self.memory) / (1 - self.memory**steps)) ** 0.5
            move = xp.sqrt(square)
            move += 1e-8 / to_root
            move = mean / move
            move *= self.rate * to_mean / to_root
            moved = parameters[name]
            moved -= move

    def forget(self, name: str) -> None:
        """For a parameter that has been replaced."""
        self._moments.pop(name, None)
