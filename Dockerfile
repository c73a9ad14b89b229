FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
# Nothing needs an install script, and `prepare` needs the sources.
RUN npm ci --ignore-scripts
COPY tsconfig.json tsdown.config.ts ./
COPY prisma prisma
COPY apps apps
# Without the peers flag, the Prisma client would keep the whole Prisma CLI.
RUN npm run build && npm prune --omit=dev --legacy-peer-deps --ignore-scripts

FROM node:22-bookworm-slim
# tini reaps what a timed-out git leaves behind.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json package.json
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/prisma/migrations prisma/migrations
RUN chmod +x dist/tia.cjs \
  && ln -s /app/dist/tia.cjs /usr/local/bin/tia \
  && install -d -o node -g node -m 0700 /var/lib/tia \
  && install -d /etc/tia

ENV NODE_ENV=production TIA_HOME=/var/lib/tia TIA_CONFIG_DIR=/etc/tia TIA_HOST=0.0.0.0 TIA_PORT=3100
USER node
VOLUME /var/lib/tia
EXPOSE 3100
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.TIA_PORT}/health`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "tia"]
CMD ["serve"]
