# Tessera with a trimmed Java runtime, Open MPI and MPJ Express. From the top of the checkout:
#
#   docker build -f docker/Dockerfile -t tessera .
#
# BUILD_IMAGE needs a JDK 25 and Maven; BASE_IMAGE is Debian 12.
ARG BUILD_IMAGE=docker.io/library/maven:3-eclipse-temurin-25
ARG BASE_IMAGE=docker.io/library/debian:12-slim

FROM ${BUILD_IMAGE} AS build
# The compiler stays, for "tessera run" and "tessera shell", without its tables of older releases.
RUN jlink --output /opt/runtime --compress zip-6 --no-header-files --no-man-pages --add-modules \
    java.se,jdk.charsets,jdk.compiler,jdk.jfr,jdk.jshell,jdk.management,jdk.net,jdk.unsupported,jdk.zipfs \
    && rm /opt/runtime/lib/ct.sym
COPY . /src
RUN /src/build --quiet -Dquick -DskipTests -DskipCache -Parchive -pl launch -am package \
    && cd /src/launch/target/tessera \
    && if [ "$(uname -m)" = x86_64 ]; then other=arm64; else other=x86_64; fi \
    && rm -r "lib/native/org/bytedeco/openblas/linux-$other"

FROM ${BASE_IMAGE}
# Debian's mpjrun starts only once its libraries are beside it.
RUN apt-get -qq update \
    && DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends libmpj-java openmpi-bin \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/* /etc/ssh/ssh_host_* \
    && for jar in log4j-1.2 commons-cli commons-codec commons-io; do ln -s "/usr/share/java/$jar.jar" /usr/share/mpj/lib/; done
COPY --from=build /opt/runtime /opt/java
COPY --from=build /src/launch/target/tessera /opt/tessera
# Containers may not read each other's memory, which Open MPI otherwise tries and warns about.
ENV JAVA_HOME=/opt/java PATH=/opt/tessera/bin:/opt/java/bin:$PATH LANG=C.UTF-8 \
    OMPI_MCA_btl_vader_single_copy_mechanism=none
RUN /opt/tessera/lib/make-cache

USER 65534:65534
WORKDIR /work
ENTRYPOINT ["tessera"]
CMD ["--help"]
