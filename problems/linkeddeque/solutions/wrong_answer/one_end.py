class LinkedDeque:
    """It removes from the front, whichever end is asked for."""

    def __init__(self) -> None:
        self.items: list[int] = []

    def __len__(self) -> int:
        return len(self.items)

    def add_first(self, item: int) -> None:
        self.items.insert(0, item)

    def add_last(self, item: int) -> None:
        self.items.append(item)

    def remove_first(self) -> int:
        return self.items.pop(0)

    remove_last = remove_first
