import unittest

from linked_deque import LinkedDeque


class Basics(unittest.TestCase):
    def test_first_in_first_out(self) -> None:
        deque = LinkedDeque()
        deque.add_last(1)
        deque.add_last(2)
        self.assertEqual(deque.remove_first(), 1)
        self.assertEqual(len(deque), 1)

    def test_empty(self) -> None:
        self.assertRaises(IndexError, LinkedDeque().remove_first)
