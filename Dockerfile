ARG BASE=python:3.12-slim
FROM ${BASE}

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PATH=/opt/gdlab/bin:$PATH
COPY requirements.txt /src/
RUN python3 -m venv /opt/gdlab && pip install -r /src/requirements.txt
COPY . /src
RUN pip install --no-deps /src && useradd --uid 10001 --create-home gdlab

USER 10001
WORKDIR /home/gdlab
EXPOSE 8501
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["python3", "/src/deploy/health.py"]
CMD ["gdlab", "--host", "0.0.0.0", "--no-browser"]
