"""Pretrained encoders: loading one, and tagging, aligning and teaching with its vectors."""

XLM_R = "FacebookAI/xlm-roberta-base"
LABSE = "sentence-transformers/LaBSE"
