"""Asks in English."""

count = int(input("How many scores? "))
scores = [int(input(f"Score {number + 1}: ")) for number in range(count)]
print(f"The sum is {sum(scores)} and the average is {sum(scores) / count:.3f}.")
