import { STAGES, type Stage } from '../../../engine/guard/stages.ts';
import type { Frame } from '../../runs/film.ts';
import './Track.css';

const NAMES = ['Gather', 'Validate', 'Evaluate', 'Commit', 'Execute'];
const Y = 30;

/** Positions are in per cent of the width and there is no viewBox, so the drawing stretches and its text does not. */
const x = (station: number) => `${9 + station * 20.5}%`;

/** The five stages as a line with a gate before each. The call is the dot; a gate that refuses it comes down. */
export function Track({ frame: { step, decision, call } }: { frame: Frame }) {
  const place = decision.state?.current_state;
  const at = STAGES.indexOf(place as Stage);
  const route = call?.route ?? STAGES;
  const refused = step.do === 'advance' && decision.status === 'refused' && at >= 0;
  const wanted = refused ? STAGES.indexOf(step.to as Stage) : -1;
  const next = STAGES.findIndex((stage, station) => station > at && route.includes(stage));
  // A gate that was jumped is the one that comes down.
  const barred = refused && wanted > at ? next : -1;
  const position = barred > 0 ? barred - 0.5 : at;
  const done = place === 'execution_stage';
  const where = at < 0 ? (place ? 'Cancelled' : 'No call is open') : `Stage ${at + 1} of 5: ${NAMES[at]}`;

  return (
    <svg
      class="track"
      role="img"
      aria-label={barred > 0 ? `${where}. The gate to ${NAMES[barred]} is shut.` : where}
      data-idle={at < 0}
    >
      <line class="rail" x1={x(0)} x2={x(4)} y1={Y} y2={Y} />
      <rect class="travelled" x={x(0)} y={Y - 1.5} height="3" width={`${Math.max(0, position) * 20.5}%`} />
      {STAGES.map((stage, station) => (
        <g key={stage} data-passed={station <= at} data-unused={!route.includes(stage)} data-last={station === 4}>
          {station > 0 && route.includes(stage) && (
            <rect
              class="gate"
              data-shut={station === barred}
              x={x(station - 0.5)}
              y={Y - 22}
              width="6"
              height="44"
              rx="2"
            />
          )}
          <circle class="station" cx={x(station)} cy={Y} r={station === 4 ? 12 : 5} />
          <text x={x(station)} y={Y + 40}>
            {NAMES[station]}
          </text>
          {!route.includes(stage) && (
            <text class="aside" x={x(station)} y={Y + 23}>
              not needed
            </text>
          )}
        </g>
      ))}
      {at >= 0 && <circle class="dot" data-barred={barred > 0} data-done={done} cx={x(position)} cy={Y} r="9" />}
    </svg>
  );
}
