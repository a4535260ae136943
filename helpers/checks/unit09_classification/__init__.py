"""The exercises of sheet 9."""

from helpers.checks.unit09_classification import naive_bayes, objectives, settings

EXERCISES = [
    naive_bayes.smoothed_pixel,
    naive_bayes.naive_bayes_probabilities,
    naive_bayes.naive_bayes_weights,
    objectives.logistic_objective,
    objectives.logistic_newton_step,
    settings.any_distress_mle,
    settings.implied_prior_and_c,
    settings.new_customer_risk,
    settings.dollars_to_cents,
    objectives.svm_objective,
    settings.adam_resting_places,
]
