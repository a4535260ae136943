"""The exercises of sheet 7."""

from helpers.checks.unit07_online import forgetting, measurements, thompson, updating

EXERCISES = [
    updating.gym_after_two_weeks,
    updating.stream_means,
    updating.dashboard_posteriors,
    measurements.merge_posteriors,
    updating.expected_variance,
    updating.who_never_agrees,
    measurements.normal_step_scores,
    forgetting.fading_beta,
    forgetting.settled_belief,
    forgetting.hot_hand_scores,
    thompson.thompson_mailing,
]
