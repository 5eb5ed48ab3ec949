# docker compose -f deploy/compose.yaml up --build, then http://localhost:8080/lab/
# For another replica, add a service here, to depends_on, and to the upstream in nginx.conf.
name: gdlab

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-replica: &replica
  <<: *confined
  build: ..
  init: true
  environment:
    STREAMLIT_SERVER_ALLOWED_HOSTS: ${GDLAB_HOSTS:-*}

services:
  lab1: *replica
  lab2: *replica
  nginx:
    <<: *confined
    image: nginx:stable-alpine
    user: nginx
    ports: ["${GDLAB_PORT:-8080}:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      # nginx looks the replicas up only as it starts, so it restarts when they are replaced.
      lab1: &healthy { condition: service_healthy, restart: true }
      lab2: *healthy
