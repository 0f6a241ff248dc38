import { can } from '@shop/auth';
import { payments } from '@shop/payments';
import { pager } from '@shop/security';

interface Refund {
  user: string;
  order: string;
  amount: number;
}

const LARGE = 500;

export async function refund({ user, order, amount }: Refund) {
  const allowed = await can(user, 'refund');
  if (!allowed) throw new Error(`${user} may not refund`);

  if (amount >= LARGE) {
    await pager.alert(`${user} refunds ${amount}`);
  }
  return payments.refund({ order, amount });
}
