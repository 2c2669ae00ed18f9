# Build it from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY . .
# uv keeps to the versions pinned in pyproject.toml.
RUN UV_PROJECT_ENVIRONMENT=/opt/yardwatch uv sync --no-dev --no-editable --no-cache --compile-bytecode --extra celery

FROM python:3.11-slim
COPY --from=build /opt/yardwatch /opt/yardwatch
COPY --chmod=644 deploy/dagster.yaml /etc/dagster.yaml
# A link, so that a new image's settings reach a volume that an older one filled.
RUN useradd --uid 10001 --create-home yardwatch \
 && mkdir -p /data/dagster_home /backups \
 && ln -s /etc/dagster.yaml /data/dagster_home/dagster.yaml \
 && chown -hR yardwatch: /data /backups
ENV PATH=/opt/yardwatch/bin:$PATH YARDWATCH_HOME=/data DAGSTER_HOME=/data/dagster_home
USER yardwatch
WORKDIR /backups
ENTRYPOINT ["yardwatch"]
CMD ["status"]
