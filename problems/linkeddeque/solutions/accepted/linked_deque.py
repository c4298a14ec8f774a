class Node:
    def __init__(self, item: int) -> None:
        self.item = item
        self.before = self.after = self


class LinkedDeque:
    def __init__(self) -> None:
        self.ends = Node(0)
        self.size = 0

    def __len__(self) -> int:
        return self.size

    def add_first(self, item: int) -> None:
        self.insert(self.ends, item)

    def add_last(self, item: int) -> None:
        self.insert(self.ends.before, item)

    def remove_first(self) -> int:
        return self.remove(self.ends.after)

    def remove_last(self) -> int:
        return self.remove(self.ends.before)

    def insert(self, before: Node, item: int) -> None:
        node = Node(item)
        node.before, node.after = before, before.after
        before.after.before = node
        before.after = node
        self.size += 1

    def remove(self, node: Node) -> int:
        if node is self.ends:
            raise IndexError("the deque is empty")
        node.before.after, node.after.before = node.after, node.before
        self.size -= 1
        return node.item
