FROM node:26-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
# With scripts on, `prepare` would build before the sources are here.
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY src src
COPY lexicon lexicon
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:26-slim
ENV NODE_ENV=production
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY package.json LICENSE /app/
COPY migrations /app/migrations
RUN chmod +x /app/dist/cli/main.js \
    && ln -s /app/dist/cli/main.js /usr/local/bin/shadoweval \
    && install -d -o 1000 -g 1000 -m 700 /data
# The image's `node` user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
# Mount the config at /data/shadoweval.yaml. Paths start at its folder, so the database is on the volume by default.
WORKDIR /data
VOLUME /data
EXPOSE 8470
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT ?? 8470}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["shadoweval"]
CMD ["serve"]
