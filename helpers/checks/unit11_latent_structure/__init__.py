"""The exercises of sheet 11."""

from helpers.checks.unit11_latent_structure import chains, learning, mixtures, networks

EXERCISES = [
    mixtures.wait_responsibility,
    mixtures.tied_component_sd,
    mixtures.em_bound,
    mixtures.em_guarantee,
    mixtures.branch_em_step,
    chains.diary_transitions,
    chains.two_step_memory,
    chains.filter_with_gaps,
    chains.hindsight_by_hand,
    learning.hmm_m_step,
    networks.contract_table,
    networks.outage_explained_away,
]
