"""The classifier's cross-validated accuracy, beside the rules' on the same rows."""

from sklearn.model_selection import StratifiedKFold

from models.run import SURE
from pipelines.judges.classifier import shipped, trained
from pipelines.quickstart import blame


def main() -> None:
    errors, classes = [row["error"] for row in shipped()], [row["class"] for row in shipped()]
    guesses: dict[int, tuple[float, str]] = {}
    for seen, unseen in StratifiedKFold(5, shuffle=True, random_state=0).split(errors, classes):
        model = trained([errors[index] for index in seen], [classes[index] for index in seen])
        for index in unseen:
            guesses[index] = max(zip(model.predict_proba([errors[index]])[0], model.classes_, strict=True))
    ruled = {index: rule.class_ for index, error in enumerate(errors) if (rule := blame.match(error))}
    answers = {
        "rules, where one matches": ruled,
        "classifier": {index: guess for index, (_, guess) in guesses.items()},
        "classifier, where it is sure": {index: guess for index, (sure, guess) in guesses.items() if sure >= SURE},
        "rules, then the classifier": {index: ruled.get(index, guess) for index, (_, guess) in guesses.items()},
    }
    for name, given in answers.items():
        print(f"{name}: {sum(classes[index] == answer for index, answer in given.items())} of {len(given)} right")


if __name__ == "__main__":
    main()
