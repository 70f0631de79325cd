# Makes a tracker with three invented issues: seed.sh FOLDER URL.
set -e
roundup-admin -i "$1" install classic sqlite \
  "tracker_web=$2/issues/,mail_domain=example.org,mail_host=localhost,mail_debug=mail.log"
roundup-admin -i "$1" initialise roundup
for title in "Printer jams" "Wi-Fi is slow" "New laptop"; do
  roundup-admin -i "$1" create issue title="$title" priority=bug
done
