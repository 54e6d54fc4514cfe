FROM --platform=$BUILDPLATFORM golang:1.26 AS build
ARG TARGETOS TARGETARCH
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH make build BIN=/out BUILDFLAGS="-trimpath -ldflags=-s" && rm /out/windlass-dev

# For the worker that builds clusters. The chart expects it under the tag <version>-tofu.
FROM alpine:3.23 AS tofu
RUN apk add --no-cache bash ca-certificates git openssh-client opentofu python3 && adduser -D -u 65532 -h /tmp windlass
COPY --from=build /out/windlass-worker /usr/local/bin/
USER 65532:65532
CMD ["/usr/local/bin/windlass-worker"]

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/share/zoneinfo /usr/share/zoneinfo
COPY --from=build /out /usr/local/bin
USER 65532:65532
CMD ["/usr/local/bin/windlass", "--help"]
