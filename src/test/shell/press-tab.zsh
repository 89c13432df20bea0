# Types each line at a real shell's prompt, presses Tab and Enter, and prints the arguments that lorekeep was given.
#   zsh -f press-tab.zsh SHELL_COMMAND SETUP LINE...
zmodload zsh/zpty
zpty shell $1
zpty -w shell "$2; lorekeep() { printf '<%s>' \"\$@\" >>given; echo >>given; }; echo RE''ADY"
zpty -r shell output '*READY*'
for line in ${@:3}; do
  zpty -w shell "lorekeep $line"$'\t'"; echo DO''NE"
  zpty -r shell output '*DONE*'
done
zpty -d shell
<given
