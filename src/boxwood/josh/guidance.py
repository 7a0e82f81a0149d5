class Guidance:
    def restrict(self, scores, outputs):
        pass
    def weigh(self, shares, outputs):
        pass
