import unittest

import solution


class Example(unittest.TestCase):
    """Put your own tests in place of this file."""

    def test_square(self) -> None:
        self.assertEqual(solution.square(3), 9)
