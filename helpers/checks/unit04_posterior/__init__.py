"""The exercises of sheet 4."""

from helpers.checks.unit04_posterior import densities, quantiles, real_data

EXERCISES = [
    densities.gym_mean_and_sd,
    densities.chance_at_most,
    densities.grid_density,
    quantiles.credible_interval,
    quantiles.shortest_interval,
    quantiles.budget_rate,
    densities.count_evidence,
    real_data.sceptic_chances,
    real_data.callback_ratio,
    quantiles.bound_coverage,
    quantiles.interval_meaning,
]
