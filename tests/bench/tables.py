"""Prints a benchmark's results as Markdown tables."""


def shown(cell):
    return (f"{cell:.3g}" if cell < 100 else f"{cell:.0f}") if isinstance(cell, float) else str(cell)


def row(*cells):
    print(f"| {' | '.join(map(shown, cells))} |", flush=True)


def table(*names):
    print()
    row(*names)
    row(*["---"] * len(names))
