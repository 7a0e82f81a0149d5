"""`boxwood export`."""

from boxwood.cli import options as shared


def export(model: shared.ModelPath, output: shared.TableOutput = "-", format: str = "json") -> None:
    """Write a model's tree for another program."""
    from boxwood.files import writing
    from boxwood.model import load_model
    from boxwood.taxonomy.nodes import to_json

    with writing(output) as file:
        file.write(to_json(load_model(model).taxonomy).encode())
