"""The exercises of sheet 8."""

from helpers.checks.unit08_regularisation import lasso, posterior, ridge

EXERCISES = [
    ridge.ridge_by_hand,
    ridge.ridge_map,
    ridge.ridge_with_intercept,
    ridge.implied_priors,
    lasso.visit_objective,
    lasso.elastic_weight,
    lasso.first_lasso_scale,
    ridge.second_clinic_misses,
    posterior.regression_forecast,
    posterior.absorb_one_row,
    lasso.chance_weight_positive,
]
