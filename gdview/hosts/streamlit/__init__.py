"""The web app. Nothing outside this folder imports Streamlit."""
