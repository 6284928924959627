# Zvirka's settings. This file marks the workspace's root, and everything in it is optional.
#
# Each folder in tracks/ is a track. List one here only if it lives elsewhere, or to say which
# of several LaTeX files is the manuscript:
#
# tracks:
#   arima:
#     path: ../PMM2-ARIMA
#     manuscript: paper/main.tex
