"""What a lesson is asked for: records, how links spell them, and remembering what they lead to."""
