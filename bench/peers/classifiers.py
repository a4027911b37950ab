"""The counterparts of ResGCN-A's other classifiers, with their defaults, on the features of extratrees.py.

    python classifiers.py [228,403,2588]

Prints the best of three fits, or the first if that takes seconds.
"""

import sys
import time
import warnings
from typing import Any

from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from xgboost import XGBClassifier

from extratrees import pair_problem

CLASSIFIERS: dict[str, Any] = {
    "random-forest scikit-learn": RandomForestClassifier(n_jobs=-1),
    "adaboost scikit-learn": AdaBoostClassifier(),
    "gbdt scikit-learn": GradientBoostingClassifier(),
    "xgboost XGBoost": XGBClassifier(),
    "logistic scikit-learn": LogisticRegression(),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    _, features, labels = pair_problem(sys.argv[1] if len(sys.argv) > 1 else "228,403,2588", 128)
    for name, classifier in CLASSIFIERS.items():
        seconds: list[float] = []
        while len(seconds) < 3 and sum(seconds) < 2:
            began = time.perf_counter()
            classifier.fit(features, labels)
            seconds.append(time.perf_counter() - began)
        print(f"{name}: fit ms {1e3 * min(seconds):.1f}", flush=True)
