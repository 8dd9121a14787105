# traxlab with its studio, installed from its own Debian package. docs/installing.md shows its use.
ARG BASE=debian:12

FROM ${BASE} AS build
COPY . /traxlab
RUN /traxlab/scripts/package

FROM ${BASE}
RUN --mount=type=bind,from=build,source=/traxlab/build,target=/packages \
    apt-get update && \
    apt-get install -y --no-install-recommends /packages/traxlab_*.deb && \
    apt-get clean
WORKDIR /project
ENTRYPOINT ["traxlab"]
