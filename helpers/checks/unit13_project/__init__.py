"""The exercises of the project. All are functions, since the data may be the student's own."""

from helpers.checks.unit13_project.beliefs import prior_from_revision, prior_surprise, segment_table
from helpers.checks.unit13_project.decisions import offer_verdict, tipping_guess, worth_of_waiting
from helpers.checks.unit13_project.forecasts import score_per_customer, total_forecast

EXERCISES = [
    prior_from_revision,
    prior_surprise,
    segment_table,
    total_forecast,
    offer_verdict,
    tipping_guess,
    worth_of_waiting,
    score_per_customer,
]
