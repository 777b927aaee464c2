FROM gcr.io/oss-fuzz-base/base-builder
RUN apt-get update && apt-get install -y --no-install-recommends libcjson-dev libtcc-dev zlib1g-dev zip
COPY . $SRC/edgewise
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/edgewise
