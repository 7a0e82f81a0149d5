"""Whether PyTorch can work where the user asks."""

from boxwood.errors import BoxwoodError, require


def check_device(device: str) -> None:
    """`cpu` needs no PyTorch. Anything else, such as `cuda` or `cpu:0`, names one of its devices."""
    if device == "cpu":
        return
    if device.partition(":")[0] not in ("cpu", "cuda"):
        raise BoxwoodError(f"The device is 'cpu', 'cuda' or one such as 'cuda:1', not {device!r}.")
    torch = require("torch", "gpu", f"Working on {device!r}")
    try:
        torch.zeros(1, device=device)
    except (AssertionError, RuntimeError) as error:
        reason = str(error).partition("\n")[0]
        raise BoxwoodError(
            f"PyTorch finds no GPU called {device!r} here ({reason}). Leave out --device to use the CPU."
        ) from error
