/** The handlers log for CloudWatch. On a laptop the commands do the talking. Call it before any handler is loaded. */
export function quietHandlers(): void {
  process.env.POWERTOOLS_LOG_LEVEL ??= 'SILENT';
  process.env.POWERTOOLS_METRICS_DISABLED = 'true';
}
