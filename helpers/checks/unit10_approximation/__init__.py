"""The exercises of sheet 10."""

from helpers.checks.unit10_approximation import chains, diagnostics, forecasts, shapes

EXERCISES = [
    chains.two_acceptance_chances,
    shapes.grid_marginal_moments,
    shapes.laplace_for_log_rate,
    shapes.laplace_risk_interval,
    chains.ring_transitions,
    chains.multiplying_chain,
    diagnostics.batch_means_error,
    diagnostics.split_r_hat,
    forecasts.averaged_ring_tail,
    forecasts.troubled_launch_risks,
    diagnostics.what_a_long_chain_buys,
]
