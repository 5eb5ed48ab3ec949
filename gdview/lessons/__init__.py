"""One module per lesson: its settings, and how they become a scene. None of them needs Streamlit."""
