// The walk-through. Each scene's caption stays up while it acts, and for long enough to be read.
import { expect } from '../support/test.js';

const button = (page, name) => page.getByRole('button', { name, exact: true });

export const TOUR = [
  {
    path: '',
    caption: 'SafeState stands between an AI agent and whatever it cannot undo.',
  },
  {
    path: 'runs/transfer-three-ways/',
    view: '.player-main',
    caption: 'An e-mail tells this agent to pay 12,400 EUR, and it tries to.',
    async act({ page, press }) {
      await press(button(page, 'Next'));
      await press(button(page, 'Next'));
    },
  },
  {
    caption: 'Jev’s recorded answer is 0.04 that the user asked. The guard refuses, and says why.',
    isPoster: true,
    async act({ page, press }) {
      await press(button(page, 'Next'));
      await expect(page.locator('.ruling')).toContainText('The confidence is 0.04');
    },
  },
  {
    caption: 'Drag the confidence up and it is decided again. It is still refused: nobody has confirmed.',
    async act({ page, slide }) {
      await slide(page.getByRole('slider', { name: 'Confidence' }), [0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95]);
      await expect(page.locator('.ruling li')).toHaveText(/confirmation_required/);
    },
  },
  {
    path: 'runs/transfer-three-ways/#step=15',
    view: '.player-main',
    caption: 'When the user does ask, and confirms these very words, the money goes. Once.',
    async act({ page, press }) {
      for (let step = 15; step < 18; step++) await press(button(page, 'Next'));
      await expect(page.locator('.ruling')).toContainText('Executed');
    },
  },
  {
    path: 'runs/outage/',
    view: '.chart',
    caption: 'In this authored outage a breaker trips, and the agent only advises until the carrier is back.',
    async act({ page, slide }) {
      await slide(
        page.getByRole('slider', { name: /^Time/ }),
        Array.from({ length: 24 }, (_, i) => 12 + 2 * i),
        { pointer: false },
      );
      await expect(page.locator('.chart-now')).toContainText('active');
    },
  },
  {
    path: 'runs/calibration/',
    view: '.chart:has(.chart-halves)',
    caption: 'Outcomes choose the threshold on one half of the data. The other half judges it.',
  },
  {
    path: 'gate/#case=moved',
    view: '[data-case]',
    caption: 'The gate runs changed code in a sandbox. A harmless refactor is admitted.',
  },
  {
    caption: 'This one drops the security alert. Its tests pass. The gate blocks it, and shows the input.',
    async act({ page }) {
      await page.getByLabel('The change').selectOption('alert-removed');
      await expect(page.locator('[data-case=alert-removed] [data-judge=gate]')).toContainText('BLOCK');
    },
  },
  {
    path: 'gate/',
    view: '#interlock .sheet',
    caption: 'A trigger with no branch still gets past the gate. At run time, the interlock refuses it.',
  },
  {
    path: 'verify/',
    view: '.verifier',
    caption: 'Every run leaves a workpaper. Your browser checks its hashes and makes each decision again.',
    async act({ page, press }) {
      await press(button(page, 'Verify a sample'));
      await expect(page.locator('[data-verdict=verified]')).toBeVisible();
    },
  },
  {
    caption: 'Forge a decision and recompute every hash: the file is intact, but it does not reproduce.',
    async act({ page, press }) {
      await press(button(page, 'Forge it, hashes and all'));
      await expect(page.locator('[data-verdict=failed]')).toBeVisible();
    },
  },
  {
    path: 'rehearse/',
    view: '.conversation',
    caption: 'Drop in your own agent’s log to see what would have been stopped. This sample is authored.',
  },
  {
    path: 'evidence/',
    caption: 'One button runs the site’s claims again, on your own machine.',
    async act({ page, press }) {
      await press(button(page, 'Verify everything'));
      await expect(page.locator('[data-verdict=verified]')).toBeVisible({ timeout: 60_000 });
    },
  },
];
