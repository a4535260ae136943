"""The exercises of sheet 5."""

from helpers.checks.unit05_conjugacy import counts, measurements, no_formula, rates

EXERCISES = [
    counts.plan_shares,
    rates.gamma_update,
    measurements.normal_update,
    rates.rate_summary,
    measurements.chance_mean_below,
    rates.coal_rate_interval,
    counts.group_share_interval,
    measurements.update_from_summary,
    measurements.newcomb_margin,
    counts.lifetime_update,
    no_formula.not_conjugate,
    no_formula.undated_churn_mean,
]
