import { formatNumber } from '../../site/format.ts';
import type { Task } from '../../worker/use-task.ts';
import './Progress.css';

interface Props {
  task: Pick<Task<unknown>, 'running' | 'progress' | 'cancelled' | 'cancel'>;
  /** Shown until the worker reports a label of its own. */
  label: string;
}

export function Progress({ task, label }: Props) {
  const { running, progress, cancelled, cancel } = task;
  if (!running)
    return cancelled ? (
      <p class="note" role="status">
        Cancelled.
      </p>
    ) : null;
  const counted = progress && progress.total > 0 ? progress : undefined;
  return (
    <div class="progress">
      <p>
        <span role="status">{progress?.label ?? label}</span>
        {counted && (
          <span class="number">
            {formatNumber(counted.done)} of {formatNumber(counted.total)}
          </span>
        )}
      </p>
      {counted ? (
        <progress key="counted" aria-label={label} value={counted.done} max={counted.total} />
      ) : (
        <progress aria-label={label} />
      )}
      <button type="button" class="button small" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}
