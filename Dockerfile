FROM denoland/deno:2.9.6
WORKDIR /app
ENV DATA_DIR=/data KV_PATH=/data/kv.sqlite
RUN mkdir /data && chown deno /data
COPY . .
USER deno
# Every module is named, since some are otherwise fetched only when first needed.
RUN deno cache --frozen $(find . -name '*.ts') && deno eval --frozen 'import "detect-libc"; import "@duckdb/node-api"'
VOLUME /data
EXPOSE 8787
ENTRYPOINT ["deno", "run", "--frozen", "--cached-only", "--no-prompt", "--allow-net", "--allow-env", "--allow-read", "--allow-write", "--allow-ffi", "main.ts"]
CMD ["serve"]
