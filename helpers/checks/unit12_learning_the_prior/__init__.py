"""The exercises of sheet 12."""

from helpers.checks.unit12_learning_the_prior import (
    bayes_factor,
    evidence,
    hierarchy,
    regression,
    shrinkage,
)

EXERCISES = [
    shrinkage.branch_estimate,
    shrinkage.kept_by_moments,
    shrinkage.stein_means,
    evidence.groups_log_evidence,
    evidence.corps_pooling,
    regression.fold_error,
    regression.one_weight_prior_sd,
    regression.learnt_ridge_prior,
    hierarchy.hierarchical_rates,
    hierarchy.endless_hyperprior,
    bayes_factor.differ_or_same,
]
