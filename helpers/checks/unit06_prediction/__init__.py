"""The exercises of sheet 6."""

from helpers.checks.unit06_prediction import assessment, families, trials

EXERCISES = [
    trials.bent_coin_next,
    trials.success_run_chance,
    trials.predictive_tail,
    trials.simulate_churners,
    families.next_value_variance,
    families.count_forecast,
    families.next_category_chances,
    assessment.michelson_log_scores,
    assessment.michelson_hits,
    assessment.streak_p_value,
    trials.workshop_tickets,
]
