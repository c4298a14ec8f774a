import unittest

from linked_deque import LinkedDeque


class Links(unittest.TestCase):
    def setUp(self) -> None:
        self.deque = LinkedDeque()
        for item in range(3):
            self.deque.add_first(item)

    def test_from_the_front(self) -> None:
        self.assertEqual([self.deque.remove_first() for _ in range(3)], [2, 1, 0])

    def test_from_the_back(self) -> None:
        self.assertEqual([self.deque.remove_last() for _ in range(3)], [0, 1, 2])

    def test_length(self) -> None:
        self.deque.add_last(9)
        self.assertEqual(len(self.deque), 4)

    def test_emptied(self) -> None:
        for _ in range(3):
            self.deque.remove_first()
        self.assertRaises(IndexError, self.deque.remove_last)
