// How the sweeps report our lead over PyTorch.
import { formatLead } from '../report.js';
import { formatNumber, median } from '../table.js';

/** A call whose lead is under this counts as slow. */
const BAR = 0.9;

export function logTimes(ours: number, theirs: number, call: string): void {
  console.error(`${formatLead(theirs / ours)}\t${formatNumber(ours)}\t${formatNumber(theirs)}\t${call}`);
}

/** The columns that every sweep has, and the worst call for the sweep to describe. */
export function summarizeLeads<Timed extends { readonly lead: number }>(
  timed: readonly Timed[],
): { typical: Record<string, string>; slow: Record<string, string | number>; worst: Timed } {
  const [worst] = timed.toSorted((a, b) => a.lead - b.lead) as [Timed];
  const leads = timed.map(({ lead }) => lead);
  const meanLogarithm = leads.reduce((total, lead) => total + Math.log(lead), 0) / leads.length;
  return {
    typical: {
      'Median lead': formatLead(median(leads)),
      'Geometric mean': formatLead(Math.exp(meanLogarithm)),
    },
    slow: {
      [`Under ${BAR}×`]: timed.filter(({ lead }) => lead < BAR).length,
      'Worst lead': formatLead(worst.lead),
    },
    worst,
  };
}
