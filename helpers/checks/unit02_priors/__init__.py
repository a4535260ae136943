"""The exercises of sheet 2."""

from helpers.checks.unit02_priors.beliefs import (
    beta_from_mode_and_mean,
    christening_years_inside,
    one_in_twenty_strength,
    simulate_two_groups,
)
from helpers.checks.unit02_priors.densities import (
    beta_log_density,
    odds_prior_density,
    prior_probability_between,
    shape_from_parameters,
)
from helpers.checks.unit02_priors.tables import (
    half_or_better,
    posterior_from_logs,
    three_rates_posterior,
)

EXERCISES = [
    three_rates_posterior,
    posterior_from_logs,
    half_or_better,
    shape_from_parameters,
    beta_log_density,
    prior_probability_between,
    beta_from_mode_and_mean,
    one_in_twenty_strength,
    simulate_two_groups,
    christening_years_inside,
    odds_prior_density,
]
