"""The exercises of sheet 1."""

from helpers.checks.unit01_likelihood import coins, normal, poisson, rates

EXERCISES = [
    coins.bent_coin_ratio,
    coins.binomial_likelihood,
    coins.likelihood_meaning,
    coins.bernoulli_nll,
    rates.hot_hand_rates,
    normal.normal_mle,
    normal.fitted_normal_cdf,
    poisson.corps_held_out_losses,
    rates.lifetime_churn_mle,
    poisson.truncated_poisson_mle,
    rates.error_bar_coverage,
]
