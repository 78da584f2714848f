# For a subclass of GradientClassifier: the options of its recipe.
defaults:
  - /signature/urbanlab.models.classifier.GradientClassifier@_here_
