"""From links and source tags to evidence about target words."""
