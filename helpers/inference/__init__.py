"""Conjugate families: priors that `update` on data into posteriors of the same class."""

from helpers.inference.beta import Beta
from helpers.inference.dirichlet import Dirichlet
from helpers.inference.gamma import Gamma
from helpers.inference.normal import Normal
from helpers.inference.normal_inverse_gamma import NormalInverseGamma

__all__ = ["Beta", "Dirichlet", "Gamma", "Normal", "NormalInverseGamma"]
