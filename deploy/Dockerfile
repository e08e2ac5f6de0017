# From the repository's root: docker build -f deploy/Dockerfile -t holdfast .
FROM node:24-bookworm AS build
WORKDIR /opt/holdfast
COPY . .
# `npm ci` also builds, through the package's prepare script.
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
COPY scripts/install-programs.sh /tmp/
RUN bash /tmp/install-programs.sh engines && rm -rf /tmp/install-programs.sh /var/lib/apt/lists/*
WORKDIR /opt/holdfast
COPY --from=build /opt/holdfast/node_modules node_modules
COPY --from=build /opt/holdfast/package.json /opt/holdfast/LICENSE /opt/holdfast/THIRD-PARTY.md ./
COPY --from=build /opt/holdfast/bin bin
COPY --from=build /opt/holdfast/dist dist
RUN chmod +x bin/holdfast.js && ln -s /opt/holdfast/bin/holdfast.js /usr/local/bin/holdfast \
  && install -d -o node -g node -m 700 /data /backups

USER node
ENV HOLDFAST_DATA_DIR=/data HOLDFAST_HOST=0.0.0.0
VOLUME /data
EXPOSE 8080 8081 8082
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.HOLDFAST_PORT || 8080}/readyz`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["holdfast"]
CMD ["serve"]
