"""One visitor: what their tab keeps, and the lesson that their edits lead to."""
