# The tag must be the base_os_version of project.yaml, which chooses the image that runs the targets.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libcjson-dev libtcc-dev zlib1g-dev zip
COPY . $SRC/edgewise
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/edgewise
